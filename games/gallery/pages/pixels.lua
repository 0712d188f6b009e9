-- textures.json keeps the pixels of art/pixels.atlas square. The medal has three files, and each
-- says on its face which it is.

local kit = require "kit"

local BLINK = action.forever(action.sequence {
  action.wait(2), action.animate({ "fox2", "fox1" }, 0.15),
})
local WOBBLE = action.sequence {
  action.rotate_to(0.4, 0.15, { ease = "out" }), action.rotate_to(0, 1.2, { ease = "out_elastic" }),
}

---@type Page
local page = {
  title = "Pixel art and density",
  hint = "Tap to wobble them. Press F11 for full screen, and see which medal is chosen.",
}

---@param column integer
---@param caption string
---@param texture string
---@param scale number
---@return Node
local function exhibit(column, caption, texture, scale)
  local card = kit.card(caption, 230 * column - 95, 262, 216, 300)
  return card:add { name = "exhibit", texture = texture, y = 14, scale = scale }
end

function page.build()
  kit.backdrop()
  exhibit(1, "16 × 16, nearest", "fox1", 10):run(BLINK)
  exhibit(2, "the same, linear", "smooth_fox", 10)
  exhibit(3, "PNG, with @2x and @3x", "medal", 1)
  exhibit(4, "SVG, at any density", "balloon", 1)
end

function page.tap()
  for _, node in ipairs(scene:find_all("exhibit")) do
    node:run(WOBBLE, { key = "wobble" })
  end
end

return page
