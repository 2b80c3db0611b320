name: stored
version: 1.0.0
description: A recipe with every key.
default_agent: main
