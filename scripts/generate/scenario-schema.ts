import { z } from 'zod';
import { scenarioSchema } from '../../src/testing/scenario/schema.ts';

export default () => ({
  'schemas/scenario.schema.json': `${JSON.stringify(z.toJSONSchema(scenarioSchema, { io: 'input' }), null, 2)}\n`,
});
