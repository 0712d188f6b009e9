-- An emitter is state: a player who joins later finds it already burning. The fire is described in
-- effects/fire.json, and the others here.

local kit = require "kit"

local FOUNTAIN = {
  texture = "spark", size = { 12, 12 }, blend = "add", birth_rate = 260, lifetime = 1.35,
  angle = math.pi / 2, angle_range = 0.3, speed = 520, speed_range = 90, acceleration = { 0, -740 },
  color_sequence = { { 0, kit.WHITE }, { 0.5, kit.SKY } },
  alpha_sequence = { { 0.8, 1 }, { 1, 0 } },
}
local FLOCK = {
  textures = atlas.names("bird", "flap"), frame_time = 0.07, birth_rate = 2.5, lifetime = 2.6,
  position_range = { 40, 60 }, angle = 1.1, angle_range = 0.4, speed = 95,
  scale = 0.45, scale_range = 0.25,
  alpha_sequence = { { 0, 0 }, { 0.15, 1 }, { 0.8, 1 }, { 1, 0 } },
}
local TRAIL = {
  texture = "star", blend = "add", birth_rate = 90, lifetime = 1.1, target = "scene",
  angle_range = 2 * math.pi, speed = 20, scale = 0.7, scale_speed = -0.6, rotation_speed_range = 6,
  color_sequence = { { 0, kit.WHITE }, { 0.3, kit.GOLD }, { 1, kit.VIOLET } },
}

---@type Page
local page = {
  title = "Particles",
  hint = "Tap to call the comet. Its trail stays behind, as it belongs to the scene.",
}

function page.build()
  kit.backdrop()
  scene:add { texture = "logs", x = 180, y = 125 }
  scene:add { x = 180, y = 135, emitter = "fire" }
  scene:add { x = 480, y = 125, emitter = FOUNTAIN }
  scene:add { x = 720, y = 140, emitter = FLOCK }
  kit.caption(scene, "keyframes, from a JSON file", 180, 84)
  kit.caption(scene, "acceleration, from a table", 480, 84)
  kit.caption(scene, "flip-book particles", 770, 84)

  local orbit = scene:add { x = 320, y = 370, z = 1 }
  orbit:add { x = 70, emitter = TRAIL }
  orbit:run(kit.spin(1.6))
  scene.data.orbit = orbit
end

function page.tap(x, y)
  scene.data.orbit:run(action.move_to(x, y, 1.2, { ease = "out" }), { key = "move" })
end

return page
