-- Balls bounce in a map whose tiles keep changing.
local quarry = {}

function quarry.build(left)
  local map = scene:load_map("quarry", { x = left })
  for _, ball in ipairs(map:objects("ball")) do
    scene:add {
      x = ball.x, y = ball.y, rotation = ball.rotation,
      body = { circle = ball.width / 2, restitution = 0.9 },
    }
  end
  match:every(0.5, "dig", map:layer("Rock"))
end

function quarry.dig(rock)
  local slope = math.random() < 0.5 and { class = "slope", flip_x = math.random() < 0.5 }
  rock:set_tile(math.random(2, 5), 3, slope)
end

return quarry
