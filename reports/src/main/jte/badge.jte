@param String state
@param String text = null
<span class="badge" data-state="${state}"><span aria-hidden="true">${Heading.sign(state)}</span> ${text == null ? state : text}</span>
