// Importing cabinet-verify sets up the World, the hooks and the built-in steps.
import { configureBrowser } from 'cabinet-verify';

configureBrowser('@mobile', { device: 'Pixel 7' });
