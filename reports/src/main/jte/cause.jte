@import dev.swaprace.internal.model.report.*
@import java.nio.file.Path
@import java.util.List
@param ScenarioReport scenario
@param Cause cause
@param int number
@param Path json
@param Anchors anchors
!{Finding lead = cause.lead(); boolean fails = lead.fails(scenario.coverage().failOn());}
<div class="group cause">
  <h3>@template.badge(state = scenario.status(lead)) @if(fails)Cause ${number}: @endif${CauseTitle.of(cause)}</h3>
  <p>${CauseWords.explanation(cause)}</p>
  <dl>
    <dt>Kind</dt><dd>${CauseWords.heading(cause)}</dd>
    <dt>Worst damage</dt><dd>${Phrases.headline(cause.worst())}</dd>
    @if(CauseWords.check(cause).isPresent())<dt>Check</dt><dd><code>${CauseWords.check(cause).get()}</code></dd>@endif
    <dt>Use</dt><dd><code>${CauseWords.line(cause.use())}</code></dd>
    @if(!CauseWords.noLine(lead.site()).isEmpty())<dt>No line</dt><dd>${CauseWords.noLine(lead.site())}</dd>@endif
    @template.fix(fix = lead.fix())
    @if(!CauseWords.allowance(List.of(cause)).isEmpty())<dt>Allow</dt><dd>${CauseWords.allowance(List.of(cause))}</dd>@endif
    @if(fails && scenario.origin().runsItsArguments())<dt>Accept</dt><dd><code class="command">${NextSteps.accept(lead.id(), json)}</code></dd>@endif
    @if(!cause.proved().isEmpty())<dt>Proves the flags</dt><dd>${CauseWords.proved(cause)}</dd>@endif
  </dl>
  @for(Finding finding : cause.findings())
    @template.finding(scenario = scenario, finding = finding, where = CauseWords.where(finding, cause), fix = lead.fix(), json = json, anchors = anchors, open = fails && number == 1 && finding == lead)
  @endfor
</div>
