"""The code behind bench/run. To add a scenario, start at scenarios/__init__.py."""
