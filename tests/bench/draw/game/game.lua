-- 10,000 sprites that glide and spin, and 50,000 particles, all in sight.

game.size = { 1920, 1080 }

local FIRE = {
  texture = "dot", birth_rate = 500, lifetime = 2, blend = "add", z = 200,
  position_range = { 20, 20 }, angle_range = 2 * math.pi, speed = 40, speed_range = 40,
  acceleration = { 0, 20 }, damping = 0.5, rotation_range = 6, rotation_speed_range = 6,
  scale_sequence = { { 0, 0.2 }, { 0.25, 0.7 }, { 0.75, 0.1 } },
  alpha_sequence = { { 0.5, 1 }, { 1, 0.1 } },
  color_sequence = { { 0, "#ffffa0" }, { 0.3, "#ffa000" }, { 1, "#ff3000" } },
}

local function wanderer(fields)
  fields.x, fields.y = math.random(300, 1620), math.random(300, 780)
  local node = scene:add(fields)
  local x, y, seconds = math.random(-100, 100), math.random(-100, 100), 1 + 3 * math.random()
  node:run(action.forever(action.sequence {
    action.move_by(x, y, seconds), action.move_by(-x, -y, seconds),
  }))
  node:run(action.forever(action.rotate_by(2 * math.pi, seconds)))
end

function game.start()
  state.sprites = 0
  for _ = 1, 50 do wanderer { emitter = FIRE } end
end

function game.update()
  if state.sprites == 10000 then return end
  state.sprites = state.sprites + 100
  for _ = 1, 100 do wanderer { texture = "dot", z = math.random(100) } end
end
