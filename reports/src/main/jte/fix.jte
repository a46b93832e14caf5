@import dev.swaprace.internal.model.fix.Fixes
@param String fix
<dt>Fix</dt><dd>${Fixes.words(fix)}@if(!Fixes.code(fix).isEmpty())<pre><code>@for(String line : Fixes.code(fix))${line}<br>@endfor</code></pre>@endif</dd>
