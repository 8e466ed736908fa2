// Notes a copy that belongs to no domain, so that it is swept even if this client dies.
// Parameters: copy
CREATE (:KgLeftover {copy: $copy})
