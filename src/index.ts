export * from './testing/api.ts';
