"""Compares orcplan with the released Hive, Tez and Hadoop planners. See README.md."""
