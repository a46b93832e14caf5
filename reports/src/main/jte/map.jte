@import dev.swaprace.internal.model.report.*
@import dev.swaprace.internal.system.text.Words
@param ScenarioReport scenario
!{RaceMap map = new RaceMap(scenario.coverage()); int rows = scenario.coverage().map().size();}
<details class="map" open="${rows <= 30}">
  <summary><b>Where a move does harm</b> <span class="muted">a move on each entry, just before each call${rows == Coverage.MAX_ROWS && scenario.calls() >= rows ? "; cut off after " + rows + " rows" : ""}</span></summary>
  <div class="scroll">
  <table>
    <thead><tr><th scope="col">call</th>@for(String heading : map.headings())<th scope="col"><code>${heading}</code></th>@endfor</tr></thead>
    <tbody>
    @for(Coverage.Row row : scenario.coverage().map())
      <tr><th scope="row"><code><b>${row.verb()}</b> ${row.names()}</code> <code class="muted">${row.site()}</code></th>@for(RaceMap.State state : map.states(row))@if(state == RaceMap.State.BLANK)<td></td>@else<td class="${Words.of(state)}" title="${state.meaning}">${state.sign}</td>@endif@endfor</tr>
    @endfor
    </tbody>
  </table>
  </div>
  <p class="legend">@for(RaceMap.State state : RaceMap.State.values())<span><i class="${Words.of(state)}">${state.sign}</i> ${state.meaning}</span> @endfor</p>
</details>
