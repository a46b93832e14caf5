@import dev.swaprace.internal.model.report.Report
@import java.util.*
@param Report report
<dl class="facts">
  @for(Map.Entry<String, List<String>> fact : RunWords.facts(report).entrySet())
    <dt>${fact.getKey()}</dt><dd>@for(String value : fact.getValue())<div><code>${value}</code></div>@endfor</dd>
  @endfor
</dl>
