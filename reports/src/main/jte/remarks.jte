@import java.util.List
@param List<String> reasons
@param List<String> notes = java.util.List.of()
@for(String reason : reasons)
  <p class="remark" data-state="INCONCLUSIVE"><b>Not proved.</b> ${reason}</p>
@endfor
@for(String note : notes)
  <p class="remark"><b>Note.</b> ${note}</p>
@endfor
