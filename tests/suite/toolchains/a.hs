{-# LANGUAGE CPP #-}
module Solution where

import Control.Monad
import qualified Data.ByteString as Bytes
import qualified Data.IntMap.Strict as Map
import Data.List

depth :: Int -> Int
depth n = if n == 0 then 0 else depth (n - 1) + 1

main :: IO ()
main = do
  [task, n] <- map read . words <$> getLine
  let add live i = Map.insert (i `mod` n) (Bytes.replicate (2 ^ 20 - 4096) (fromIntegral i)) live
      result = if task == 1 then depth n else Map.size (foldl' add Map.empty [1 .. 400])
#ifdef ONLINE_JUDGE
  when (result == n) (putStrLn "ok")
#endif
