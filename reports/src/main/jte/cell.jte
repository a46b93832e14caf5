@import dev.swaprace.internal.system.text.Words
@param RaceMap.Spot spot
@param Anchors anchors
@if(spot.state() == RaceMap.State.BLANK)<td></td>@else<td class="${Words.of(spot.state())}" title="${spot.state().meaning}">@if(spot.findings().isEmpty())${spot.state().sign}@else<a href="#${anchors.of(spot.findings().get(0))}" title="${Phrases.headline(spot.findings().get(0))}">${spot.state().sign}</a>@endif</td>@endif