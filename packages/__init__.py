"""Package the built command for people who have no JDK."""
