/** Each job is a template: `bbx-sync@ana.timer` runs as the account ana, with her profiles and logins. */
import type { Words } from '../../src/present/i18n.js';

export const JOBS = {
  sync: {
    command: 'sync --all --pedidos --all-profiles --wait 1500',
    calendar: '*:0/30',
    spread: '2min',
  },
  backup: {
    command: 'backup create --all-profiles',
    calendar: '03:00',
    spread: '30min',
  },
  catalog: {
    command: 'catalog update --full --all-profiles',
    calendar: '14:00',
    spread: '30min',
  },
} as const;

export function units({ t }: Words): Record<string, string> {
  const files: Record<string, string> = {};
  for (const [name, { command, calendar, spread }] of Object.entries(JOBS)) {
    const heading = `[Unit]\nDescription=${t(`package.${name as keyof typeof JOBS}`)}\nDocumentation=man:bbx(1) man:bbx-${name}(1)`;
    files[`bbx-${name}@.service`] = `${heading}
Wants=network-online.target
After=network-online.target

[Service]
Type=oneshot
User=%i
ExecStart=/usr/bin/bbx ${command}
# Somebody is running the same job by hand.
SuccessExitStatus=7
Nice=10
NoNewPrivileges=true
`;
    // A sync is what brings other people's changes, so whoever syncs also looks for them.
    const companion = name === 'sync' ? '\nWants=bbx-catalog@%i.timer' : '';
    files[`bbx-${name}@.timer`] = `${heading}${companion}

[Timer]
OnCalendar=${calendar}
RandomizedDelaySec=${spread}
Persistent=true

[Install]
WantedBy=timers.target
`;
  }
  return files;
}
