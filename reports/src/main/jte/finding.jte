@import dev.swaprace.internal.model.call.Frame
@import dev.swaprace.internal.model.report.*
@import dev.swaprace.internal.system.text.Words
@import java.nio.file.Path
@param ScenarioReport scenario
@param Finding finding
@param String where
@param String fix
@param Path json
@param Anchors anchors
@param boolean open
!{String status = scenario.status(finding); Example example = finding.example();}
<details class="finding" id="${anchors.of(finding)}" data-state="${status}" data-kind="${Phrases.kind(finding)}" open="${open}">
  <summary>@template.badge(state = status) <b>${Phrases.headline(finding)}</b> <span class="muted">at <code>${where}</code></span>
    <a href="#${anchors.of(finding)}" title="The link to this finding"><code>${finding.id()}</code></a></summary>
  @if(!WarningWords.why(scenario, finding).isEmpty())<p><b>Only a warning.</b> ${WarningWords.why(scenario, finding)}</p>@endif
  @if(status.equals("AUDIT"))<p><b>Only a flag.</b> A rule says that this call could be redirected, and no attack has shown harm here.</p>@endif
  @if(!example.timeline().isEmpty())
    <table class="timeline">
      <thead><tr><th scope="col">target</th><th scope="col">attacker</th></tr></thead>
      <tbody>
      @for(Example.Event event : example.timeline())
        !{boolean harms = event.part() == Example.Part.USE && !event.effect().isEmpty() && event == example.timeline().get(example.timeline().size() - 1);}
        <tr class="${harms ? "harm" : Words.of(event.part())}">
        @if(event.part() == Example.Part.MOVE)
          <td></td><td><code><b>${event.verb()}</b> ${event.subject()}</code> ${event.effect()}</td>
        @else
          <td><span class="part">${Words.of(event.part())}</span> <code><b>${event.verb()}</b> ${event.subject()}</code>
            @if(event.site() != null)<code class="muted">${event.site().label()}</code>@endif
            @if(!event.effect().isEmpty())<span class="effect">${event.effect()}</span>@endif
          </td><td></td>
        @endif
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
  @template.source(finding = finding)
  @if(!example.treeBefore().isEmpty())
    <div class="trees">
      @template.tree(caption = "Before the move", lines = example.treeBefore(), other = example.treeAfter(), mark = "−")
      @template.tree(caption = "After the move", lines = example.treeAfter(), other = example.treeBefore(), mark = "+")
    </div>
  @endif
  <dl>
    @if(finding.accepted() != null)<dt>Accepted</dt><dd>${finding.accepted()}</dd>@endif
    @if(example.test() != null)<dt>Test</dt><dd><code>${SuiteWords.test(example.test())}</code></dd>@endif
    @if(!finding.needs().isEmpty())<dt>Attacker needs</dt><dd>${finding.needs()}</dd>@endif
    @if(finding.rule() == null)
      <dt>Timing</dt><dd>${Phrases.timing(finding)}</dd>
    @endif
    @if(!finding.fix().equals(fix))@template.fix(fix = finding.fix())@endif
    @if(!finding.covers().isEmpty())<dt>The id covers</dt><dd>${finding.covers()}</dd>@endif
    @if(scenario.coverage().mode() == Coverage.Mode.AUDIT && !FlagsByMethod.reach(finding).isEmpty())<dt>Reached</dt><dd>${FlagsByMethod.reach(finding)}</dd>@endif
    @for(String caveat : finding.caveats())<dt>Caveat</dt><dd>${caveat}</dd>@endfor
    @if(!finding.site().frames().isEmpty())
      <dt>Stack</dt><dd>@for(Frame frame : finding.site().frames())<div><code>${Phrases.frame(frame)}</code></div>@endfor</dd>
    @endif
    @if(!Phrases.library(finding).isEmpty())
      <dt>Through</dt><dd>@for(Frame frame : Phrases.library(finding))<div><code>${Phrases.frame(frame)}</code></div>@endfor</dd>
    @endif
    <dt>${Replay.label(scenario)}</dt><dd><code class="command">${Replay.command(scenario, finding, json)}</code>
      <div class="muted">${Replay.elsewhere(scenario, finding)}</div></dd>
    <dt>Id</dt><dd><code>${finding.id()}</code>, ${finding.harm() == dev.swaprace.model.Harm.AUDIT && !scenario.status(finding).equals("RED") ? "audit flag" : Words.of(finding.severity())}, seen in ${Phrases.frequency(finding)}@if(finding.cwe() > 0),
      <a href="https://cwe.mitre.org/data/definitions/${finding.cwe()}.html" rel="noreferrer">CWE-${finding.cwe()}</a>@endif</dd>
  </dl>
</details>
