@import dev.swaprace.internal.model.report.*
@param Finding finding
!{var source = finding.example().source();}
@if(source != null)
  @for(Excerpt excerpt : source)
    <figure class="source">
      <figcaption>${excerpt.file()}</figcaption>
      @for(Listing.Line line : Listing.of(excerpt))
        <div data-parts="${line.parts()}"><i>${line.number()}</i><span>${line.text()}</span><b>${line.parts()}</b></div>
      @endfor
    </figure>
  @endfor
  @if(source.isEmpty() && finding.site().line().isPresent())
    <p class="muted">The source of <code>${finding.site().label()}</code> was not found where this ran.</p>
  @endif
@endif
