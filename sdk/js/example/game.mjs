import { serve } from "tickscope";
import { draw } from "./draw.mjs";
import { firefly } from "./rules.mjs";

serve({ ...firefly, draw });
