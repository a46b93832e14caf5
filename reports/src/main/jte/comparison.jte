@import dev.swaprace.internal.compare.Comparison
@param Comparison comparison
@template.layout(title = "Swaprace comparison", verdict = Phrases.verdict(comparison.verdict()), summary = ComparisonFiles.summary(comparison), body = @`
  @template.remarks(reasons = comparison.reasons())
  <p class="muted">A finding counts as fixed only if the same scenario ran again to a conclusion, against an attacker at least as strong.</p>
  @for(Comparison.Pair pair : comparison.scenarios())
    <section>
      <h2>${pair.label()}</h2>
      @template.remarks(reasons = pair.doubts())
      <div class="scroll">
      <table class="changes">
        <thead><tr><td></td><th scope="col">before</th><th scope="col">after</th></tr></thead>
        <tbody>
        <tr><th scope="row">verdict</th>
          @for(var run : java.util.Arrays.asList(pair.before(), pair.after()))
            <td>@template.badge(state = ComparisonFiles.verdict(run))@if(run != null)<p class="muted">${Phrases.coverage(run)}</p>@endif</td>
          @endfor
        </tr>
        @for(Comparison.Change change : pair.changes())
          <tr><th scope="row">@template.badge(state = change.status().label()) ${ComparisonFiles.describe(change)} <code class="muted">${change.finding().id()}</code></th>
            <td>${change.before()}</td><td>${change.after()}</td></tr>
        @endfor
        </tbody>
      </table>
      </div>
    </section>
  @endfor
`)
