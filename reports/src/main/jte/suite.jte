@import dev.swaprace.internal.model.report.Suite
@import dev.swaprace.internal.system.text.Text
@import java.util.List
@param Suite suite
@param java.nio.file.Path json
<p class="total">${SuiteWords.total(suite)}</p>
@for(boolean raced : List.of(false, true))
  !{List<Suite.Reached> sites = SuiteWords.raced(suite, raced);}
  @if(!sites.isEmpty())
    <details class="sites" open="${!raced && sites.size() <= 20}">
      <summary>Lines that were ${raced ? "raced" : "reached but not raced"}: ${sites.size()}</summary>
      <dl>@for(Suite.Reached site : sites)<dt><code>${site.line()}</code></dt><dd>@if(!site.test().isEmpty())by <code>${site.test()}</code>@endif<div>${site.reason()}</div>
        @if(site.isMissed())<div>If it need not be raced: <code class="command">${NextSteps.accept(Text.shell(site.line()), json)}</code></div>
        @elseif(site.isUnraced())<div>Accepted: ${site.accepted()}</div>@endif</dd>@endfor</dl>
    </details>
  @endif
@endfor
@if(!suite.setAside().isEmpty())
  <details class="sites" open>
    <summary>Tests that were set aside: ${suite.setAside().size()}</summary>
    <ul>@for(Suite.SetAside test : suite.setAside())<li><code>${test.test()}</code> ${test.reason()}</li>@endfor</ul>
  </details>
@endif
@if(!suite.unreached().isEmpty())
  <details class="sites" open="${suite.unreached().size() <= 20}">
    <summary>File calls that no test reached: ${suite.unreached().size()}</summary>
    <p>The verdict says nothing of these. To race one, add an ordinary test that calls its method on files in a temp directory, and run the same command again.</p>
    <dl>@for(Suite.Unreached call : suite.unreached())<dt><code>${call.label()}</code></dt><dd><code>${call.call()}</code> in <code>${call.method()}</code></dd>@endfor</dl>
  </details>
@endif
