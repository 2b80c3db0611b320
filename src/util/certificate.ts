import { KeyObject, webcrypto } from 'node:crypto';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** A certificate for these hosts, and a new authority that signed it. Strict clients refuse one that is its own authority. */
export async function certify(hosts: string[]): Promise<{ authority: string; cert: string; key: string }> {
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const [ofAuthority, ofHosts] = await Promise.all([newKeys(), newKeys()]);
  const signed = {
    ...{ issuer: 'CN=crosslab', signingKey: ofAuthority.privateKey, signingAlgorithm: ALGORITHM },
    ...{ notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 7 * DAY_MS) },
  };
  const authority = await x509.X509CertificateGenerator.create({
    ...{ ...signed, subject: signed.issuer, publicKey: ofAuthority.publicKey },
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(ofAuthority.publicKey),
    ],
  });
  const cert = await x509.X509CertificateGenerator.create({
    ...{ ...signed, subject: 'CN=canned replies', publicKey: ofHosts.publicKey },
    extensions: [
      new x509.SubjectAlternativeNameExtension(hosts.map((value) => ({ type: 'dns', value }))),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(ofAuthority.publicKey),
    ],
  });
  const key = KeyObject.from(ofHosts.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { authority: authority.toString('pem'), cert: cert.toString('pem'), key: key.toString() };
}
