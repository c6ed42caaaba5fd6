/** The ways in which a terminal shows real pixels. */
export const PROTOCOLS = ['kitty', 'iterm', 'sixel'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const PICTURE_SETTINGS = ['auto', ...PROTOCOLS, 'blocks', 'off'] as const;
export type PictureSetting = (typeof PICTURE_SETTINGS)[number];
