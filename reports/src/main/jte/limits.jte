@import dev.swaprace.internal.model.report.*
@import dev.swaprace.internal.system.text.*
@import java.util.*
@param Report report
<section id="limits">
  <h2>What was run, and what was not covered</h2>
  <p>Swaprace ${report.machine().swaprace()}, Java ${report.machine().java()}, ${report.machine().kernel()}, ${report.machine().processor()}.</p>
  <p>No run covers code that the scenario does not reach, or a race inside one intercepted call.</p>
  @for(ScenarioReport scenario : report.scenarios())
    <h3>${scenario.label()}</h3>
    <dl>
      @if(!scenario.origin().source().isEmpty())<dt>Source</dt><dd><code>${scenario.origin().source()}</code></dd>@endif
      @if(!scenario.origin().arguments().isEmpty())
        <dt>Arguments</dt><dd><code>@for(String argument : scenario.origin().arguments())${Text.shell(argument) + " "}@endfor</code></dd>
      @endif
      <dt>Options</dt>
      <dd><code>--fail-on ${scenario.coverage().failOn().text()}</code>
        @for(Map.Entry<String, List<String>> option : scenario.options().entrySet())
          @if(!option.getKey().equals("fail-on"))<code>--${option.getKey()} ${Text.shortened(String.join(", ", option.getValue()), 2000)}</code>@endif
        @endfor
      </dd>
      <dt>Not covered</dt><dd>@for(String limit : Html.limits(scenario))<div>${limit}</div>@endfor</dd>
    </dl>
  @endfor
</section>
