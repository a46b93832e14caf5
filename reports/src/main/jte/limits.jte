@import dev.swaprace.internal.model.report.*
@import dev.swaprace.internal.system.text.*
@import java.util.*
@param ScenarioReport scenario
@param boolean open
<details class="limits" open="${open}">
  <summary><b>Not covered</b></summary>
  <dl>@for(NotCovered.Gap gap : NotCovered.of(scenario))<dt>${gap.topic()}</dt><dd>${gap.text()}</dd>@endfor</dl>
</details>
<details>
  <summary><b>What was run</b></summary>
  <dl>
    @if(!scenario.origin().source().isEmpty())<dt>Source</dt><dd><code>${scenario.origin().source()}</code></dd>@endif
    @if(!scenario.origin().arguments().isEmpty())<dt>Arguments</dt><dd><code>${RunWords.command(scenario.origin().arguments())}</code></dd>@endif
    <dt>Options</dt>
    <dd><code><span class="word">--fail-on</span> ${scenario.coverage().failOn().text()}</code>
      @for(Map.Entry<String, List<String>> option : scenario.options().entrySet())
        @if(!option.getKey().equals("fail-on"))<code><span class="word">--${option.getKey()}</span> ${Text.shortened(String.join(", ", option.getValue()), 2000)}</code>@endif
      @endfor
    </dd>
    @if(!scenario.coverage().moves().isEmpty())<dt>Moves</dt><dd>${String.join(", ", scenario.coverage().moves())}</dd>@endif
  </dl>
</details>
