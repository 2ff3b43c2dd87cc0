"""What a study file may say, a module for each section, and how it is read."""
