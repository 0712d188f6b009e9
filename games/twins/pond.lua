-- The pond at dusk, which lies behind every scene.

local pond = { WIDTH = 1280, HEIGHT = 720 }

function pond.add()
  local water = scene:add { texture = "pond", x = pond.WIDTH / 2, y = pond.HEIGHT / 2, z = -10 }
  water:add { emitter = "ripples" }
  water:add { emitter = "fireflies", z = 1 }
end

return pond
