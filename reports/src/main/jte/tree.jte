@import java.util.List
@param String caption
@param List<String> lines
@param List<String> other
@param String mark
<figure>
  <figcaption>${caption}</figcaption>
  @for(String line : lines)
    @if(other.contains(line))<div>${"  " + line}</div>@else<div class="changed">${mark + " " + line}</div>@endif
  @endfor
</figure>
