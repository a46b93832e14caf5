@import dev.swaprace.internal.model.report.Suite
@import java.util.List
@param Suite suite
@for(boolean raced : List.of(false, true))
  !{List<Suite.Reached> sites = SuiteWords.raced(suite, raced);}
  @if(!sites.isEmpty())
    <details class="sites" open="${!raced && sites.size() <= 20}">
      <summary>Lines that were ${raced ? "raced" : "reached but not raced"}: ${sites.size()}</summary>
      <dl>@for(Suite.Reached site : sites)<dt><code>${site.line()}</code></dt><dd>@if(!site.test().isEmpty())by <code>${site.test()}</code>@endif<div>${site.reason()}</div></dd>@endfor</dl>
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
    <dl>@for(Suite.Unreached call : suite.unreached())<dt><code>${call.label()}</code></dt><dd><code>${call.call()}</code> in <code>${call.method()}</code></dd>@endfor</dl>
  </details>
@endif
