@import dev.swaprace.internal.model.report.*
@import java.nio.file.Path
@import java.util.*
@param Report report
@param Path json
!{Grid grid = new Grid(report); List<ScenarioReport> scenarios = report.scenarios(); Set<String> kinds = Html.kinds(report);}
@template.layout(title = "Swaprace report", verdict = Phrases.verdict(report.verdict()), summary = Phrases.summary(report), body = @`
  @template.remarks(reasons = report.reasons(), notes = report.notes())
  <div class="scroll">
  <table id="grid">
    <thead><tr><th scope="col">scenario</th>@for(String target : grid.targets())<th scope="col">${Grid.heading(target)}</th>@endfor</tr></thead>
    <tbody>
    @for(String name : grid.names())
      <tr><th scope="row">${name}</th>
      @for(String target : grid.targets())
        !{ScenarioReport cell = grid.cell(name, target);}
        <td>@if(cell == null)<span class="muted" title="not run on this target">–</span>@else<a href="#s${grid.index(cell)}">@template.badge(state = cell.verdict().name(), text = Grid.text(cell))</a>@endif</td>
      @endfor
      </tr>
    @endfor
    </tbody>
  </table>
  </div>
  <p class="muted">The target is the code under test, and the root is the directory that it was given. Swaprace stops the target before a call,
    changes the root as a hostile local user could, and looks at what happened outside.
    Red means that harm was done. Green means that no finding fails the run, within the limits <a href="#limits">at the end</a>.</p>
  @if(!kinds.isEmpty())
    <form id="filters" role="search" hidden>
      <label>Text <input id="text" type="search" placeholder="file, id or scenario"></label>
      <label>Status <select id="status"><option value="">all</option>@for(String status : List.of("RED", "WARNING", "AUDIT", "ACCEPTED"))<option>${status}</option>@endfor</select></label>
      <label>Kind <select id="kind"><option value="">all</option>@for(String kind : kinds)<option>${kind}</option>@endfor</select></label>
      <button id="expand" type="button">Open all</button>
      <output id="shown"></output>
    </form>
  @endif
  @for(int i = 0; i < scenarios.size(); i++)
    !{ScenarioReport scenario = scenarios.get(i);}
    <section class="scenario" id="s${i}">
      <h2>@template.badge(state = scenario.verdict().name()) ${scenario.label()}</h2>
      <p class="muted">${Phrases.coverage(scenario)}</p>
      @if(scenario.coverage().suite() != null)<p>${SuiteWords.summary(scenario.coverage().suite())}</p>@endif
      @template.remarks(reasons = scenario.reasons())
      !{List<Cause> causes = Cause.of(scenario); boolean audit = scenario.coverage().mode() == Coverage.Mode.AUDIT;}
      @for(int n = 0; n < causes.size(); n++)
        @template.cause(scenario = scenario, cause = causes.get(n), number = n + 1, json = json)
      @endfor
      !{List<Finding> flags = Cause.unproved(scenario, causes);}
      @for(List<Finding> group : audit ? FlagsByMethod.of(flags) : flags.isEmpty() ? List.<List<Finding>>of() : List.of(flags))
        <div class="group">
          @if(audit)<h3><code>${FlagsByMethod.method(group.get(0))}</code></h3>@else<h3>Flags that no finding proves</h3>@endif
          @for(Finding flag : group)
            @template.finding(scenario = scenario, finding = flag, where = flag.site().label(), fix = "", json = json, open = false)
          @endfor
        </div>
      @endfor
      @template.remarks(reasons = List.of(), notes = scenario.notes())
      @if(scenario.coverage().suite() != null)
        @template.suite(suite = scenario.coverage().suite())
      @endif
      @if(!scenario.coverage().map().isEmpty())
        @template.map(scenario = scenario)
      @endif
    </section>
  @endfor
  @template.limits(report = report)
`)
