@import dev.swaprace.internal.model.report.*
@import java.nio.file.Path
@import java.util.*
@param Report report
@param Path json
!{Grid grid = new Grid(report); List<ScenarioReport> scenarios = report.scenarios(); Anchors anchors = new Anchors(report);}
!{Set<String> kinds = Html.kinds(scenarios.stream().flatMap(scenario -> scenario.findings().stream()));}
@template.layout(title = "Swaprace report", heading = Heading.of(report), summary = Phrases.summary(report), why = Phrases.whyInconclusive(report), body = @`
  @template.facts(report = report)
  @if(!kinds.isEmpty() || scenarios.size() > 1)
    @template.filters(statuses = List.of("RED", "WARNING", "AUDIT", "ACCEPTED", "ALLOWED", "INCONCLUSIVE", "GREEN"), kinds = kinds, expands = true)
  @endif
  @template.remarks(reasons = report.reasons(), notes = report.notes())
  <div class="scroll">
  <table id="grid">
    <thead><tr><th scope="col">scenario</th>@for(String target : grid.targets())<th scope="col">${Grid.heading(target)}</th>@endfor</tr></thead>
    <tbody>
    @for(String name : grid.names())
      <tr><th scope="row">${name}</th>
      @for(String target : grid.targets())
        !{ScenarioReport cell = grid.cell(name, target);}
        <td>@if(cell == null)<span class="muted" title="not run on this target">–</span>@else<a href="#s${grid.index(cell)}" data-target="${target}">@template.badge(state = Heading.of(cell).state(), text = Grid.text(cell)) <span class="muted matches"></span></a>@endif</td>
      @endfor
      </tr>
    @endfor
    </tbody>
  </table>
  </div>
  <p class="muted">The target is the code under test, and the root is the directory that it was given. Swaprace stops the target before a call,
    changes the root as a hostile local user could, and looks at what happened outside. Each such attack is a schedule of moves.
    Red means that harm was done. Green means that no finding fails the run, but for what each scenario lists as not covered.</p>
  @for(int i = 0; i < scenarios.size(); i++)
    !{ScenarioReport scenario = scenarios.get(i);}
    !{Heading heading = Heading.of(scenario); boolean showsLimits = scenarios.size() <= 3;}
    <section class="scenario" id="s${i}" data-verdict="${heading.state()}">
      <h2>@template.badge(state = heading.state(), text = heading.text()) ${scenario.label()}</h2>
      <p class="muted">${Phrases.coverage(scenario)}</p>
      @if(scenario.coverage().suite() != null)<p>${SuiteWords.summary(scenario.coverage().suite())}</p>@endif
      @template.remarks(reasons = scenario.reasons())
      !{boolean red = heading.state().equals("RED");}
      @if(!red)@template.limits(scenario = scenario, open = showsLimits)@endif
      !{List<Cause> causes = Cause.of(scenario); boolean audit = scenario.coverage().mode() == Coverage.Mode.AUDIT;}
      @for(int n = 0; n < causes.size(); n++)
        @template.cause(scenario = scenario, cause = causes.get(n), number = n + 1, json = json, anchors = anchors)
      @endfor
      !{List<Finding> flags = Cause.unproved(scenario, causes);}
      @for(List<Finding> group : audit ? FlagsByMethod.of(flags) : flags.isEmpty() ? List.<List<Finding>>of() : List.of(flags))
        <div class="group">
          @if(audit)<h3><code>${FlagsByMethod.method(group.get(0))}</code></h3>@else<h3>Flags that no finding proves</h3>@endif
          @for(Finding flag : group)
            @template.finding(scenario = scenario, finding = flag, where = flag.site().label(), fix = "", json = json, anchors = anchors, open = false)
          @endfor
        </div>
      @endfor
      @template.remarks(reasons = List.of(), notes = showsLimits ? NotCovered.otherNotes(scenario) : scenario.notes())
      @if(scenario.coverage().suite() != null)
        @template.suite(suite = scenario.coverage().suite(), json = json)
      @endif
      @if(!scenario.coverage().map().isEmpty())
        @template.map(scenario = scenario, anchors = anchors)
      @endif
      @if(red)@template.limits(scenario = scenario, open = showsLimits)@endif
    </section>
  @endfor
  <section id="limits">
    <h2>What no run covers</h2>
    <p>A swap inside one system call, or inside one native method of Java. Races between the target's own threads. Work that the target
      asks of another process, which it did not start. A link from one part of the root to another. Other systems than Linux, and file systems that ignore case.</p>
    <p class="muted">Swaprace ${report.machine().swaprace()}, Java ${report.machine().java()}, ${report.machine().kernel()}, ${report.machine().processor()}.</p>
  </section>
`)
