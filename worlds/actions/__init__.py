"""Every write to teams, seeds, snapshots and worlds."""
