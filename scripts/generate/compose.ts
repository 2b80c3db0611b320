import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type Framework, realFrameworks } from '../../src/agents/registry.ts';
import { pinOf } from '../../src/agents/target.ts';
import { imageTag } from '../../src/sandbox/image-tag.ts';

const BASE_IMAGE = '${CROSSLAB_BASE_IMAGE:-node:24-bookworm-slim}';
const network = '${CROSSLAB_BUILD_NETWORK:-default}';

function agentService(framework: Framework) {
  const [program] = Object.keys(JSON.parse(readFileSync(join(framework.dir, 'package.json'), 'utf8')).crosslab.bin);
  return {
    image: imageTag(pinOf(framework)),
    pull_policy: 'never',
    build: { context: 'frameworks', target: 'agent', network, args: { BASE_IMAGE, FRAMEWORK: framework.id } },
    command: ['sleep', 'infinity'],
    init: true,
    network_mode: 'none',
    cap_drop: ['ALL'],
    healthcheck: { test: ['CMD', program, '--version'], interval: '10s', timeout: '60s' },
  };
}

const runner = {
  build: { context: '.', dockerfile: 'Dockerfile.runner', network, args: { BASE_IMAGE } },
  pull_policy: 'build',
  profiles: ['run'],
  init: true,
  network_mode: '${CROSSLAB_BUILD_NETWORK:-bridge}',
  environment: ['CROSSLAB_BASE_IMAGE', 'CROSSLAB_BUILD_NETWORK', 'NO_COLOR'],
  volumes: ['${CROSSLAB_DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock', '.:/checkout'],
};

export default async () => {
  const agents = Object.fromEntries((await realFrameworks()).map((it) => [it.id, agentService(it)]));
  const header = `# Generated from frameworks/ by \`npm run generate\`.
#   docker compose run --rm test-runner codex hello-skill   test a fixture, or a path in the checkout
#   docker compose up -d codex                              a container to look around in
`;
  return {
    'docker-compose.yml': header + stringify({ services: { ...agents, 'test-runner': runner } }, { lineWidth: 0 }),
  };
};
