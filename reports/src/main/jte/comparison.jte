@import dev.swaprace.internal.compare.Comparison
@import java.util.*
@param Comparison comparison
@template.layout(title = "Swaprace comparison", heading = ComparisonWords.heading(comparison), summary = ComparisonWords.summary(comparison), why = ComparisonWords.whyInconclusive(comparison), body = @`
  @for(String line : ComparisonWords.others(comparison))<p class="muted">${line}.</p>@endfor
  <div class="sides">
    <div><h3>Before</h3>@template.facts(report = comparison.before())</div>
    <div><h3>After</h3>@template.facts(report = comparison.after())</div>
  </div>
  @if(comparison.rows().size() + comparison.scenarios().size() > 5)
    @template.filters(statuses = comparison.rows().stream().map(ComparisonWords::status).distinct().sorted().toList(), kinds = Html.kinds(comparison.rows().stream().map(Comparison.Change::finding)), expands = false)
  @endif
  @template.remarks(reasons = comparison.reasons())
  <p class="muted">@if(comparison.gatesOnNew())Only a cause that is new, or something that is not proved, fails this comparison. @endif
    A cause counts as fixed only if its code was raced again on the same files, against an attacker at least as strong,
    and the code did the same work with no more trust in its root.</p>
  @for(int i = 0; i < comparison.scenarios().size(); i++)
    !{Comparison.Pair pair = comparison.scenarios().get(i);}
    <section class="scenario" id="s${i}">
      <h2>${pair.label()}</h2>
      @template.remarks(reasons = pair.doubts(), notes = pair.notes())
      <div class="sides">
        !{var runs = Arrays.asList(pair.before(), pair.after());}
        @for(int side = 0; side < 2; side++)
          !{var run = runs.get(side); Heading heading = ComparisonWords.heading(run);}
          <div><h3>${side == 0 ? "Before" : "After"} @template.badge(state = heading.state(), text = heading.text())</h3>
            @if(run != null)<p><code>${RunWords.target(run)}</code></p><p class="muted">${Phrases.coverage(run)}</p>@endif
          </div>
        @endfor
      </div>
      @for(var part : ComparisonWords.parts(pair.rows()).entrySet())
        <table class="changes group ${part.getKey() == ComparisonWords.Part.RED ? "" : "lesser"}">
          <thead><tr><th scope="col">${part.getKey().heading}</th><th scope="col">before</th><th scope="col">after</th></tr></thead>
          <tbody>
          @for(Comparison.Change change : part.getValue())
            !{String status = ComparisonWords.status(change); String anchor = "s" + i + "-" + change.finding().id(); String reason = ComparisonWords.reason(pair, change);}
            <tr class="finding" id="${anchor}" data-state="${status}" data-kind="${Phrases.kind(change.finding())}">
              <th scope="row">@template.badge(state = status) ${ComparisonWords.describe(change)} <a href="#${anchor}"><code>${change.finding().id()}</code></a>
                @if(!reason.isEmpty())<div class="muted">${reason}</div>@endif</th>
              <td>${change.before()}</td><td>${change.after()}</td></tr>
          @endfor
          </tbody>
        </table>
      @endfor
      @if(pair.after() != null)@template.limits(scenario = pair.after(), open = false)@endif
    </section>
  @endfor
`)
