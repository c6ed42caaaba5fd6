import type { MediaType } from '../../domain/saber.js';
import { fileArgument, lastLine, type ProgramOptions, runProgram } from './program.js';

/** Never a playlist, whatever its name says: ffmpeg would copy from the other files that it names. */
const READABLE = [
  'mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,h264,hevc,dv,mxf,ogg,rm',
  'wav,w64,aiff,amr,au,caf,ape,wv,flac,mp3,aac,ac3',
  'image2,tiff_pipe,bmp_pipe,psd_pipe,j2k_pipe,jpeg_pipe,png_pipe,ppm_pipe,pgm_pipe,pbm_pipe,pcx_pipe,jpegxl_pipe',
].join();
/** Nothing of the original's tags, and the same bytes each time. */
const PLAIN = '-map_metadata -1 -map_chapters -1 -fflags +bitexact -flags +bitexact';
const AAC = '-c:a aac -b:a 160k -ac 2 -ar 48000 -movflags +faststart';
const EVEN_SIDES = 'scale=trunc(iw/2)*2:trunc(ih/2)*2';

export const WEB_FORMATS = {
  video: {
    extension: '.mp4',
    args: `-map 0:V:0 -map 0:a:0? -vf yadif=deint=interlaced,${EVEN_SIDES} -c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p ${AAC}`,
  },
  audio: { extension: '.m4a', args: `-map 0:a:0 ${AAC}` },
  imagem: { extension: '.jpg', args: '-frames:v 1 -update 1 -q:v 3 -pix_fmt yuvj420p' },
} satisfies Partial<Record<MediaType, { extension: string; args: string }>>;

/** Writes a copy that browsers play. Gives ffmpeg's complaint when it could not. */
export async function convertForWeb(
  type: keyof typeof WEB_FORMATS,
  from: string,
  to: string,
  options: ProgramOptions,
): Promise<string | undefined> {
  const input = ['-protocol_whitelist', 'file', '-format_whitelist', READABLE, '-i', fileArgument(from)];
  const output = [...`${WEB_FORMATS[type].args} ${PLAIN}`.split(' '), fileArgument(to)];
  const { code, stderr } = await runProgram(
    'ffmpeg',
    ['-nostdin', '-v', 'error', ...input, ...output],
    options,
  );
  return code === 0 ? undefined : lastLine(stderr).replace(`${from}: `, '') || `exit ${code}`;
}
