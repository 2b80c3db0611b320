# Generated from frameworks/ by `npm run generate`.
#   docker compose run --rm test-runner codex hello-skill   test a fixture, or a path in the checkout
#   docker compose up -d codex                              a container to look around in
services:
  claude-code:
    image: crosslab-claude-code:2.1.358-9f52a881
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
  cline:
    image: crosslab-cline:3.0.76-649094c5
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: cline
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
        - cline
        - --version
      interval: 10s
      timeout: 60s
  codex:
    image: crosslab-codex:0.177.3-1c565090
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
    image: crosslab-continue:1.5.47-3ba7253b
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
    image: crosslab-copilot:1.0.102-4a144839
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
  droid:
    image: crosslab-droid:0.215.0-c6dc6de7
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: droid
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
        - droid
        - --version
      interval: 10s
      timeout: 60s
  gemini-cli:
    image: crosslab-gemini-cli:0.72.0-38c6234c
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
  grok:
    image: crosslab-grok:1.0.41-a0611822
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: grok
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
        - grok
        - --version
      interval: 10s
      timeout: 60s
  kilo:
    image: crosslab-kilo:7.7.7-944afb66
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: kilo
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
        - kilo
        - --version
      interval: 10s
      timeout: 60s
  kimi-code:
    image: crosslab-kimi-code:2.1.0-7775de41
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: kimi-code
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
        - kimi
        - --version
      interval: 10s
      timeout: 60s
  opencode:
    image: crosslab-opencode:1.19.5-19281169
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
  pi:
    image: crosslab-pi:1.10.0-ec3af3fa
    pull_policy: never
    build:
      context: frameworks
      target: agent
      network: ${CROSSLAB_BUILD_NETWORK:-default}
      args:
        BASE_IMAGE: ${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}
        FRAMEWORK: pi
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
        - pi
        - --version
      interval: 10s
      timeout: 60s
  qwen-code:
    image: crosslab-qwen-code:0.24.4-c8b0f0ba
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
