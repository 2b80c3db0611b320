# Generated from frameworks/ by `npm run generate`.
#   docker compose run --rm test-runner codex hello-skill   test a fixture, or a path in the checkout
#   docker compose up -d codex                              a container to look around in
services:
  claude-code:
    image: crosslab-claude-code:2.1.358-55667381
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: claude-code
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - claude
        - --version
      interval: 10s
      timeout: 60s
  codex:
    image: crosslab-codex:0.177.3-28b8d3f1
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: codex
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - codex
        - --version
      interval: 10s
      timeout: 60s
  continue:
    image: crosslab-continue:1.5.47-a35077bd
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: continue
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - cn
        - --version
      interval: 10s
      timeout: 60s
  copilot:
    image: crosslab-copilot:1.0.102-85c0274d
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: copilot
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - copilot
        - --version
      interval: 10s
      timeout: 60s
  gemini-cli:
    image: crosslab-gemini-cli:0.72.0-e91746ca
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: gemini-cli
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - gemini
        - --version
      interval: 10s
      timeout: 60s
  opencode:
    image: crosslab-opencode:1.19.5-f69984a2
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: opencode
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - opencode
        - --version
      interval: 10s
      timeout: 60s
  qwen-code:
    image: crosslab-qwen-code:0.24.4-f5277e7b
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: qwen-code
    command:
      - sleep
      - infinity
    init: true
    network_mode: none
    cap_drop:
      - ALL
    healthcheck:
      test:
        - CMD
        - qwen
        - --version
      interval: 10s
      timeout: 60s
  test-runner:
    build:
      context: .
      dockerfile: Dockerfile.runner
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
    pull_policy: build
    profiles:
      - run
    init: true
    network_mode: ${CROSSLAB_BUILD_NETWORK:-bridge}
    environment:
      - CROSSLAB_BASE_IMAGE
      - CROSSLAB_BUILD_NETWORK
      - NO_COLOR
    volumes:
      - ${CROSSLAB_DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      - .:/checkout
