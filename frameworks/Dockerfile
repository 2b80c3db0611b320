# The image of every cell. The context is this folder; FRAMEWORK names a subfolder with a pin.
ARG BASE_IMAGE=node:24-bookworm-slim

# What hooks, skills' scripts and shell stages commonly call. Cells with no agent use this stage.
FROM ${BASE_IMAGE} AS tools
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git jq python3 \
 && rm -rf /var/lib/apt/lists/*
RUN install -d -o 1000 -g 1000 /lab /workspace
ARG BASE_IMAGE
LABEL crosslab.base=${BASE_IMAGE}

FROM tools AS agent
ARG FRAMEWORK
WORKDIR /opt/agent
ARG npm_config_registry
ARG NPM_CONFIG_REGISTRY
COPY link-bins.mjs ${FRAMEWORK}/ ./
RUN npm install --ignore-scripts --no-audit --no-fund --fetch-retries=1 --cache /tmp/npm \
 && rm -rf /tmp/npm \
 && node link-bins.mjs
ENV PATH=/opt/agent/bin:${PATH}
USER node
WORKDIR /home/node
