@import dev.swaprace.internal.model.report.*
@import dev.swaprace.internal.system.text.Words
@param ScenarioReport scenario
@param Anchors anchors
!{RaceMap map = new RaceMap(scenario); int rows = scenario.coverage().map().size(); var windows = map.windows();}
<details class="map" open="${rows <= 30}">
  <summary><b>Where a move does harm</b> <span class="muted">a move on each entry, just before each call${rows == Coverage.MAX_ROWS && scenario.calls() >= rows ? "; cut off after " + rows + " rows" : ""}</span></summary>
  @if(!windows.isEmpty())
    <ul class="windows">
    @for(RaceMap.Window window : windows)
      <li><b>${window.after() == null ? "Window" : "Race window"}</b> on <code>${window.entry().heading()}</code>: ${RaceMap.when(window)}${window.state() == RaceMap.State.WARNED ? ", with a warning" : ""}.
        @for(Finding finding : window.findings())<a href="#${anchors.of(finding)}"><code>${finding.id()}</code></a> @endfor</li>
    @endfor
    </ul>
  @endif
  <div class="scroll">
  <table>
    <thead><tr><th scope="col">call</th>@for(String heading : map.headings())<th scope="col"><code>${heading}</code></th>@endfor</tr></thead>
    <tbody>
    @for(Coverage.Row row : scenario.coverage().map())
      <tr><th scope="row"><code><b>${row.verb()}</b> ${row.names()}</code> <code class="muted">${row.site()}</code></th>@for(RaceMap.Spot spot : map.spots(row))@template.cell(spot = spot, anchors = anchors)@endfor</tr>
    @endfor
    </tbody>
  </table>
  </div>
  <p class="legend">@for(RaceMap.State state : RaceMap.State.values())<span><i class="${Words.of(state)}">${state.sign}</i> ${state.meaning}</span> @endfor</p>
</details>
