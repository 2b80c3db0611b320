/** The images that crosslab has built or pulled. One that a user has built on top of them is not among them. */
import { type Engine, statusOf } from './engine.ts';

/** As `imageTag` and the warm images have them, with or without a registry before. */
const OWN_TAG = /(^|\/)crosslab-[\w.-]+:([\w.+-]+-)?([0-9a-f]{8}(-ready)?|warm-[0-9a-f]{12})$/;

export interface OwnImage {
  id: string;
  tags: string[];
}

/** `bytes` counts a layer once, however many images have it. It includes the base image's. */
export async function ownImages({ docker }: Engine): Promise<{ images: OwnImage[]; bytes: number }> {
  const labelled = await docker.listImages({ filters: { label: ['crosslab.base'] } });
  const images = labelled
    .sort((a, b) => b.Created - a.Created)
    .map(({ Id: id, RepoTags }) => ({ id, tags: (RepoTags ?? []).filter((tag) => OWN_TAG.test(tag)) }))
    .filter(({ tags }) => tags.length > 0);
  const layers = new Map<string, number>();
  for (const { id } of images) {
    // A step is known by all the steps up to it.
    let steps = '';
    for (const { Created, CreatedBy, Size } of (await docker.getImage(id).history()).reverse()) {
      steps += `${Created} ${Size} ${CreatedBy}\n`;
      layers.set(steps, Size);
    }
  }
  return { images, bytes: [...layers.values()].reduce((sum, size) => sum + size, 0) };
}

/** The engine keeps one that a container runs on. */
export async function removeImages({ docker }: Engine, images: OwnImage[]): Promise<void> {
  for (const tag of images.flatMap(({ tags }) => tags)) {
    await docker
      .getImage(tag)
      .remove()
      .catch((error) => ([404, 409].includes(statusOf(error) ?? 0) ? undefined : Promise.reject(error)));
  }
}
