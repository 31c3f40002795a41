// Cloudflare caches a Worker's requests by the path's extension, whatever the file turns out to be.
const EXTENSIONS =
  `7z apk avi avif bin bmp bz2 class css csv dmg doc docx ejs eot eps exe flac gif gz ico iso jar jpeg jpg
  js mid midi mkv mp3 mp4 ogg otf pdf pict pls png ppt pptx ps rar svg svgz swf tar tif tiff ttf webm webp woff woff2 xls
  xlsx zip zst`.split(/\s+/);

const CACHED = new RegExp(`^[^?]*\\.(${EXTENSIONS.join("|")})(\\?|$)`, "i");

export const isCachedByDefault = (url: string) => CACHED.test(url);
