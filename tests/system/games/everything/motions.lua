-- Every easing, the kinds of action, and every way to steer.
local bodies = require "bodies"
local note = require("arithmetic").note
local motions = {}

local EASINGS = { "linear" }
for _, family in ipairs { "", "_back", "_elastic", "_bounce" } do
  for _, form in ipairs { "in", "out", "in_out", "out_in" } do
    EASINGS[#EASINGS + 1] = form .. family
  end
end

function motions.build_dancers(left)
  match:juggler("slow").speed = 0.7
  for i, ease in ipairs(EASINGS) do
    local options = { ease = ease, delay = i / 70 }
    local step = action.move_by(31.7, -12.3, 0.9, options)
    local dancer = scene:add { x = left + 40 * i, y = 700, time_scale = 1 + i / 30 }
    dancer:run(action.forever(action.sequence {
      action.group { step, action.rotate_by(1.1, 0.7, options), action.scale_to(1.3, 0.4) },
      action.reversed(step),
      action.follow({ 0, 700, 90, 730, 40 * i, 790 }, 0.8, options),
      action.times(2, action.tween({ alpha = i / 20, scale_x = 0.6 }, 0.21, options)),
      action.colorize("#3377ee", 0.6, 0.3, options),
    }), { juggler = i % 2 == 0 and "slow" or nil })
    dancer:add { x = 7 }:run(action.forever(action.custom("sway", 1.3)))
  end
end

function motions.sway(node, elapsed)
  note("sway", elapsed, node:convert(3, 4, scene))
end

function motions.build_flock(left)
  bodies.add_room(left)
  local function add()
    return scene:add {
      x = left + math.random(50, 750), y = math.random(50, 550),
      body = { circle = 5, category = "boid", affected_by_gravity = false },
    }
  end
  local hawk, middle = add(), { left + 400, 300 }
  for _ = 1, 24 do
    add():steer {
      speed = 120, face = true, wander = 0.4, align = 0.5, cohere = 0.5, seek = middle,
      separate = { within = 30, weight = 2 }, evade = { hawk, within = 90, weight = 3 },
    }
  end
  local dove = add()
  dove:steer { speed = 160, flee = { hawk, within = 120, weight = 2 }, arrive = middle }
  hawk:steer { speed = 140, pursue = dove }
end

return motions
