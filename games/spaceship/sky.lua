-- The backdrop, and the walls that keep ships in sight. Clients scroll the layers by themselves,
-- so these cost nothing once they have been sent.

local sky = { WIDTH = 1280, HEIGHT = 720 }

sky.CEILING = sky.HEIGHT - 70 -- The scoreboard is above this.

function sky.add()
  scene:add { name = "sky", parallax = { "sky1", "sky2" }, scroll = { -20, 0 }, z = -20 }
  scene:add { name = "mist", parallax = { "mist" }, scroll = { -100, 0 }, z = -10 }

  -- A ship's body is smaller than its picture, and its name hangs below it.
  local left, right, bottom, top = 16, sky.WIDTH - 16, 30, sky.CEILING
  scene:add {
    name = "walls",
    body = {
      loop = { left, bottom, right, bottom, right, top, left, top },
      category = "wall", friction = 0,
    },
  }
end

return sky
