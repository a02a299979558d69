"""Google's wire shapes. Importing a module registers the methods that it emulates."""
