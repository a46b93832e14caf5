@import java.util.*
@param List<String> statuses
@param Set<String> kinds
@param boolean expands
<form id="filters" role="search" autocomplete="off" hidden>
  <label>Text <input id="text" type="search" placeholder="file, id or scenario"></label>
  <label>Status <select id="status"><option value="">all</option>@for(String status : statuses)<option>${status}</option>@endfor</select></label>
  <label>Kind <select id="kind"><option value="">all</option>@for(String kind : kinds)<option>${kind}</option>@endfor</select></label>
  <button id="clear" type="button">Clear</button>
  <button id="expand" type="button" hidden="${!expands}">Open all</button>
  <output id="shown"></output>
</form>
