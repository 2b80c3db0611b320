plugin: ../../../../assets/battery/plugins/trigger.js
env:
  WEBHOOK_PORT: ${port}
  WEBHOOK_SECRET: dummy
stimulus:
  http:
    path: /webhook
    body: { text: ping }
    sign: { header: x-signature, prefix: sha256=, secret: dummy }
  expect: ping
