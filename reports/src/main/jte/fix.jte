@import dev.swaprace.internal.model.fix.Fixes
@param String fix
<dt>Fix</dt><dd>${Fixes.words(fix)}@if(!Fixes.code(fix).isEmpty())<pre><code>${String.join("\n", Fixes.code(fix))}</code></pre>@endif</dd>
