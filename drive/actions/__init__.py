"""Every write to Drive. Each takes an `Actor` and ids, and checks that the actor may do it."""
